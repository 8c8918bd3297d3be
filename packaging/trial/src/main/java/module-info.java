module trial {
    requires dev.ringmark;
    requires org.agrona.core;
}
