package dev.anabranch.join;

import dev.anabranch.operator.OperatorContext;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The columns of one join within one query, as its inputs have them, as it stores them and as it gives them. */
final class JoinShape {
    final OperatorContext context;
    final JoinSpec spec;
    final Schema left;
    final Schema output;
    final int[] leftKeys;

    /** A stored right row: the keys, and then the other columns. */
    final Schema stored;

    /** The input column of each stored one. */
    final int[] storedColumns;

    /** Whether right rows that cannot match, because a key is NULL, are of any use. */
    final boolean keepsUnkeyed;

    /** Whether the first key is an integer on both sides, and matches no NULL. */
    final boolean startsWithIntegerKey;

    /** Whether that is also the only key. */
    final boolean hasIntegerKey;

    /** A right row in a table: the stored columns, and then its marks if the kind needs them. */
    final Schema flagged;

    JoinShape(OperatorContext context, JoinSpec spec) {
        this(context, spec, context.inputSchema(0), context.outputSchema());
    }

    private JoinShape(OperatorContext context, JoinSpec spec, Schema left, Schema output) {
        this.context = context;
        this.spec = spec;
        this.left = left;
        this.output = output;
        leftKeys = left.indexesOf(spec.keys(0));
        keepsUnkeyed = spec.kind().tracksRight() || spec.kind().isNullAware();
        Schema input = context.inputSchema(1);
        List<String> keys = spec.keys(1);
        List<String> names = new ArrayList<>(keys);
        input.names().stream().filter(name -> !keys.contains(name)).forEach(names::add);
        storedColumns = input.indexesOf(names);
        SpareNames spare = new SpareNames(input);
        List<Column> columns = new ArrayList<>();
        for (int i = 0; i < names.size(); i++) {
            Column column = input.column(names.get(i));
            boolean losesNulls =
                    i < keys.size() && !keepsUnkeyed && !spec.keys().get(i).isNullSafe();
            // A column that is a key twice is stored twice, and read from its first place.
            boolean isCopy = i < keys.size() && keys.indexOf(column.name()) < i;
            String name = isCopy ? spare.like(column.name()) : column.name();
            columns.add(new Column(name, column.type(), column.isNullable() && !losesNulls));
        }
        stored = Schema.of(columns);
        flagged = spec.kind().tracksRight()
                ? stored.plus(List.of(Column.notNull(spare.like("marks"), Type.BIGINT)))
                : stored;
        startsWithIntegerKey = !keys.isEmpty()
                && !spec.keys().get(0).isNullSafe()
                && columns.get(0).type().isOneInteger()
                && left.column(leftKeys[0]).type().isOneInteger();
        hasIntegerKey = startsWithIntegerKey && keys.size() == 1;
    }

    boolean hasKeys() {
        return leftKeys.length > 0;
    }

    /** The same join for left rows that have one more column, a BIGINT, which it gives too. */
    JoinShape carrying(String column) {
        Schema wider = left.plus(List.of(Column.notNull(column, Type.BIGINT)));
        Set<String> kept = new HashSet<>(output.names());
        kept.add(column);
        JoinSpec carrying = spec.keeping(kept);
        return new JoinShape(context, carrying, wider, carrying.output(wider, context.inputSchema(1)));
    }
}
