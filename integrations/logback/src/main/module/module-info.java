/** An appender for Logback. */
module dev.ringmark.logback {
    requires dev.ringmark;
    requires org.slf4j;
    requires transitive ch.qos.logback.classic;
    requires transitive ch.qos.logback.core;

    exports dev.ringmark.logback;
}
