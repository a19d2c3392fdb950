module example.shop {
    requires dev.anabranch;
    requires com.h2database.mvstore;

    // The engine reads and makes this package's records.
    opens example.shop to
            dev.anabranch;
}
