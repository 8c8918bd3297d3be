/** What metadata declares, apart from the language that it is written in. Internal. */
@NullMarked
package dev.ringmark.decoder.model;

import org.jspecify.annotations.NullMarked;
