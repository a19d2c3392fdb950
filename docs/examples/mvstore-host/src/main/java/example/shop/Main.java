package example.shop;

import dev.anabranch.Engine;
import dev.anabranch.Plan;
import dev.anabranch.Query;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

/** Runs each of the shop's plans while another thread keeps writing. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        try (Shop shop = new Shop(50_000, 300_000);
                Engine engine = Engine.builder().build()) {
            AtomicBoolean isOpen = new AtomicBoolean(true);
            CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> {
                Random random = new Random();
                while (isOpen.get()) {
                    shop.transfer(random);
                }
            });
            try {
                show(engine, "Clicks by country", shop.clicksByCountry());
                show(engine, "Visits by country", shop.visitsByCountry());
                show(engine, "Clicks of three users, by index", shop.clicksOfUsersBelow(3));
                show(engine, "Total credit, while it moves", shop.totalCredit());
                show(engine, "Ten more for each user in Norway", shop.grantCredit("NO", 10));
                show(engine, "Total credit now", shop.totalCredit());
                Plan export = shop.database.snapshot().scan(shop.clicks);
                try (Query unread =
                        engine.start(export, engine.options().withLabel("An export whose reader has paused"))) {
                    unread.rows().iterator().next();
                    show(engine, "Running queries", Plan.scan(new RunningQueries(engine)));
                }
            } finally {
                isOpen.set(false);
                writer.join();
            }
        }
    }

    private static void show(Engine engine, String title, Plan plan) {
        try (Query query = engine.start(plan, engine.options().withLabel(title))) {
            System.out.println(title + "\n" + query.toText() + "\n");
        }
    }
}
