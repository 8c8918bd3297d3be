/** A handler for java.util.logging. */
module dev.ringmark.jul {
    requires dev.ringmark;
    requires transitive java.logging;

    exports dev.ringmark.jul;
}
