package dev.anabranch.profile;

import dev.anabranch.operator.WaitReason;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** How figures and reasons read, the same in text, findings and pages. */
final class Wording {
    /** Times are shown to a tenth of a millisecond. */
    static final Duration LEAST_SHOWN = Duration.ofNanos(50_000);

    private static final Pattern LINE_BREAKERS = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]");

    private Wording() {}

    /** A name or literal must not be able to pass for another line of a plan or a log. */
    static String oneLine(String text) {
        return LINE_BREAKERS.matcher(text).replaceAll(" ");
    }

    static String number(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    static String count(long count, String noun) {
        return (count == 0 ? "no" : number(count)) + " " + noun + (count == 1 ? "" : "s");
    }

    /** The least and the most of some numbers, or the one value that they have. */
    static String range(List<Long> numbers) {
        long least = Collections.min(numbers);
        long most = Collections.max(numbers);
        return least == most ? number(most) : number(least) + " to " + number(most);
    }

    static String time(Duration time) {
        if (time.compareTo(LEAST_SHOWN) < 0) {
            return "<0.1 ms";
        }
        double millis = (double) time.toNanos() / 1e6;
        return millis < 10_000
                ? String.format(Locale.ROOT, "%,.1f ms", millis)
                : String.format(Locale.ROOT, "%,.1f s", millis / 1000);
    }

    static String size(long bytes) {
        if (bytes < 1 << 10) {
            return count(bytes, "byte");
        }
        return bytes < 1 << 20
                ? String.format(Locale.ROOT, "%.1f KiB", (double) bytes / 1024)
                : String.format(Locale.ROOT, "%,.1f MiB", (double) bytes / (1 << 20));
    }

    static String percent(double share) {
        return share < 0.005 ? "<1%" : Math.round(100 * share) + "%";
    }

    static double share(Duration part, Duration whole) {
        return (double) part.toNanos() / (double) Math.max(1, whole.toNanos());
    }

    static String lowerCase(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    static String reason(WaitReason reason) {
        return switch (reason) {
            case SPILL_IO -> "spill I/O";
            case START_UP -> "start-up";
            default -> lowerCase(reason).replace('_', ' ');
        };
    }

    static String wait(Waits waits, WaitReason reason) {
        long count = waits.count(reason);
        return reason(reason) + " " + time(waits.time(reason)) + (count == 1 ? "" : " (" + number(count) + "x)");
    }
}
