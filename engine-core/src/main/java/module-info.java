/** Types, batches, expressions, and the contracts for sources and operators. */
module dev.anabranch.core {
    requires transitive org.jspecify;
    requires org.agrona;
    requires org.objectweb.asm;
    requires org.slf4j;

    exports dev.anabranch.error;
    exports dev.anabranch.expression;
    exports dev.anabranch.key;
    exports dev.anabranch.memory;
    exports dev.anabranch.operator;
    exports dev.anabranch.profile;
    exports dev.anabranch.source;
    exports dev.anabranch.spill;
    exports dev.anabranch.store;
    exports dev.anabranch.type;
    exports dev.anabranch.vector;
    exports dev.anabranch.loop to
            dev.anabranch;
    exports dev.anabranch.sample to
            dev.anabranch;
    exports dev.anabranch.schedule to
            dev.anabranch;
    exports dev.anabranch.term to
            dev.anabranch;
}
