package dev.ringmark.decoder.streams;

import dev.ringmark.decoder.ValueVisitor;
import dev.ringmark.decoder.layout.StreamLayout;

/** What an event needs of its packet. */
interface PacketView {
    StreamLayout layout();

    void visitCustomFields(ValueVisitor visitor);
}
