package dev.anabranch.join;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** One input of a join on disk: the pages for each range of hashes, and last those of the rows with a NULL key. */
record Partitions(List<List<Page>> pages) {
    Partitions(int fanOut) {
        this(Stream.<List<Page>>generate(ArrayList::new).limit(fanOut + 1L).toList());
    }

    int fanOut() {
        return pages.size() - 1;
    }

    List<Page> unkeyed() {
        return pages.get(fanOut());
    }

    List<Page> all() {
        return pages.stream().flatMap(List::stream).toList();
    }

    void addAll(Partitions more) {
        for (int i = 0; i < pages.size(); i++) {
            pages.get(i).addAll(more.pages.get(i));
        }
    }
}
