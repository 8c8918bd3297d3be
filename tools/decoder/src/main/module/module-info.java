/** Reads any CTF 1.8 or CTF 2 trace. */
module dev.ringmark.decoder {
    requires com.fasterxml.jackson.core;
    requires com.github.luben.zstd_jni;
    requires dev.ringmark.filter;
    requires dev.ringmark.format;

    exports dev.ringmark.decoder;
}
