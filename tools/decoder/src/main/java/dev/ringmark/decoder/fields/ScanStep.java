package dev.ringmark.decoder.fields;

/** One step in scanning a structure. */
abstract class ScanStep {
    /** Advances the input, and stores the values that later fields or the decoder depend on. */
    abstract void scan(DecodeState state);
}
