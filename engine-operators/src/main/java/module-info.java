/** The engine: the one module that a host requires. */
module dev.anabranch {
    requires transitive dev.anabranch.exchange;
    requires org.agrona;
    requires org.slf4j;
    requires static jdk.jfr;

    exports dev.anabranch;
    exports dev.anabranch.function;
    exports dev.anabranch.monitor;
    exports dev.anabranch.table;
    exports dev.anabranch.testing;
}
