package dev.anabranch.type;

/** A named, typed column. Names are case-sensitive and may hold any character. */
public record Column(String name, Type type, boolean isNullable) {
    public static Column nullable(String name, Type type) {
        return new Column(name, type, true);
    }

    public static Column notNull(String name, Type type) {
        return new Column(name, type, false);
    }

    public Column renamed(String newName) {
        return new Column(newName, type, isNullable);
    }

    @Override
    public String toString() {
        return name + " " + type + (isNullable ? "" : " NOT NULL");
    }
}
