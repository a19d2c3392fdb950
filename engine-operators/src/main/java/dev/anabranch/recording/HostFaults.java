package dev.anabranch.recording;

import java.util.Arrays;
import org.slf4j.LoggerFactory;

/** Logs what a host's code threw where no reader can be given it. */
public final class HostFaults {
    private static final int FRAMES = 3;

    private HostFaults() {}

    /** Leaves out the message, which may quote row values or the plan's literals. */
    public static void warn(String who, Throwable thrown) {
        LoggerFactory.getLogger(HostFaults.class)
                .warn(
                        "{} threw {} at {}",
                        who,
                        thrown.getClass().getName(),
                        Arrays.stream(thrown.getStackTrace()).limit(FRAMES).toList());
    }
}
