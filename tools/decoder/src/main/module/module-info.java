/** Reads any CTF 1.8 trace. */
module dev.ringmark.decoder {
    requires dev.ringmark.filter;
    requires dev.ringmark.format;

    exports dev.ringmark.decoder;
}
