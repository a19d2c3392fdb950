package dev.anabranch.diagnosing;

import static dev.anabranch.expression.Expressions.col;

import dev.anabranch.Engine;
import dev.anabranch.Plan;
import dev.anabranch.Query;
import dev.anabranch.support.LaneOperator;
import dev.anabranch.support.NumberSource;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Row;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.ILoggerFactory;
import org.slf4j.Marker;
import org.slf4j.event.Level;
import org.slf4j.helpers.LegacyAbstractLogger;
import org.slf4j.helpers.MessageFormatter;
import org.slf4j.helpers.NOP_FallbackServiceProvider;

/**
 * A host for a JVM of its own, and that JVM's logger, which prints warnings. It runs a slow query, a quick
 * one, and one whose subscriber throws.
 */
public final class WatchedHost extends NOP_FallbackServiceProvider {
    static final String SECRET = "4111-1111";

    public static void main(String[] arguments) {
        AtomicLong clock = new AtomicLong();
        try (Engine engine = Engine.builder()
                .workers(0)
                .clock(clock::get)
                .slowQueryTime(Duration.ofSeconds(2))
                .build()) {
            Plan rows =
                    NumberSource.scan(1, 3).filter(col("n").cast(Type.VARCHAR).ne(SECRET));
            Plan slow = rows.apply(LaneOperator.observing((lane, batch) -> clock.addAndGet(2_000_000_000)));
            for (Plan plan : List.of(slow, rows)) {
                try (Query query = engine.start(plan, engine.options().withLabel("tx\n17"))) {
                    query.toList();
                }
            }
            engine.start(rows).publisher().subscribe(new Indiscreet());
        }
    }

    private static final class Indiscreet implements Flow.Subscriber<Row> {
        @Override
        public void onSubscribe(Flow.Subscription subscription) {
            subscription.request(1);
        }

        @Override
        public void onNext(Row row) {
            throw new IllegalArgumentException("no such card: " + SECRET);
        }

        @Override
        public void onError(Throwable failure) {}

        @Override
        public void onComplete() {}
    }

    @Override
    public ILoggerFactory getLoggerFactory() {
        return Printer::new;
    }

    private static final class Printer extends LegacyAbstractLogger {
        private static final long serialVersionUID = 1;

        Printer(String name) {
            this.name = name;
        }

        @Override
        protected void handleNormalizedLoggingCall(
                Level level, Marker marker, String pattern, Object[] arguments, Throwable thrown) {
            System.out.println(level + " " + name + " " + MessageFormatter.basicArrayFormat(pattern, arguments)
                    + (thrown == null ? "" : " " + thrown));
        }

        @Override
        protected String getFullyQualifiedCallerName() {
            return "";
        }

        @Override
        public boolean isTraceEnabled() {
            return false;
        }

        @Override
        public boolean isDebugEnabled() {
            return false;
        }

        @Override
        public boolean isInfoEnabled() {
            return true;
        }

        @Override
        public boolean isWarnEnabled() {
            return true;
        }

        @Override
        public boolean isErrorEnabled() {
            return true;
        }
    }
}
