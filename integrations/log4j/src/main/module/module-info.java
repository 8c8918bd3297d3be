/** An appender for Log4j 2. */
module dev.ringmark.log4j {
    requires dev.ringmark;
    requires org.apache.logging.log4j;
    requires transitive org.apache.logging.log4j.core;

    exports dev.ringmark.log4j;
}
