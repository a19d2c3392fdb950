/** Exchanges: packets, channels, routing, merging and worktables. */
module dev.anabranch.exchange {
    requires transitive dev.anabranch.core;
    requires org.agrona;
    requires org.jctools.core.jdk11;

    exports dev.anabranch.exchange;
    exports dev.anabranch.channel to
            dev.anabranch;
}
