package dev.ringmark.decoder.fields;

/** One move on the way to the end of a structure. */
abstract class ScanStep {
    /** Moves on, and keeps what later fields or the decoder depend on. */
    abstract void scan(DecodeState state);
}
