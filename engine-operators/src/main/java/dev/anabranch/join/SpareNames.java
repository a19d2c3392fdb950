package dev.anabranch.join;

import dev.anabranch.type.Schema;
import java.util.HashSet;
import java.util.Set;

/** Makes up names for working columns. */
public final class SpareNames {
    private final Set<String> taken = new HashSet<>();

    /** The names will differ from each other and from those of these columns. */
    public SpareNames(Schema... schemas) {
        for (Schema schema : schemas) {
            taken.addAll(schema.names());
        }
    }

    /** A name that starts like this one. */
    public String like(String name) {
        String spare = name;
        while (!taken.add(spare)) {
            spare += "'";
        }
        return spare;
    }
}
