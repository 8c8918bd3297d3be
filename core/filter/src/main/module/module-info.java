/** Internal. */
module dev.ringmark.filter {
    requires dev.ringmark.format;

    exports dev.ringmark.filter to dev.ringmark.decoder;
}
