/** What Ringmark needs from the operating system: private files, file locks and facts about processes. Internal. */
@NullMarked
package dev.ringmark.os;

import org.jspecify.annotations.NullMarked;
