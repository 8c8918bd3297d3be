/** Internal. */
module dev.ringmark.format {
    exports dev.ringmark.format to dev.ringmark.decoder, dev.ringmark.filter;
}
