/** What all commands share: their output, progress, common options and exit statuses. Internal. */
@NullMarked
package dev.ringmark.cli.terminal;

import org.jspecify.annotations.NullMarked;
