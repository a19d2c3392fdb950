package dev.anabranch.join;

import dev.anabranch.error.QueryException;
import dev.anabranch.expression.Expression;
import dev.anabranch.operator.Layout;
import dev.anabranch.term.Binder;
import dev.anabranch.type.Column;
import dev.anabranch.type.Schema;
import dev.anabranch.type.Type;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a join compares and gives, whatever its method. The output is the left's columns and then the right's, as far as
 * the kind gives them. In pairs and in conditions, a key that has the same name on both sides is the left's.
 *
 * @param residual what a pair with equal keys must also meet to match
 * @param possible for a null-aware kind, what a pair meets if only NULLs keep it from being known to match
 * @param mark the name of the column that says whether a left row matches
 * @param kept the columns to give; null for all
 */
public record JoinSpec(
        JoinKind kind,
        List<Key> keys,
        @Nullable Expression residual,
        @Nullable Expression possible,
        @Nullable String mark,
        @Nullable Set<String> kept) {

    /** Two columns that must be equal. By the time that a join runs, their types are stored alike. */
    public record Key(String left, String right, boolean isNullSafe) {
        @Override
        public String toString() {
            return left + (isNullSafe ? " IS NOT DISTINCT FROM " : " = ") + right;
        }
    }

    List<String> keys(int input) {
        return keys.stream().map(input == 0 ? Key::left : Key::right).toList();
    }

    /** The places among the keys of those in which NULL matches nothing. */
    int[] strictKeys() {
        return IntStream.range(0, keys.size())
                .filter(i -> !keys.get(i).isNullSafe())
                .toArray();
    }

    /** Whether a left row needs no more pairs once it is {@linkplain Marks#isMarked marked}. */
    boolean stopsAtMark() {
        return !kind.givesPairs() && (kind.givesLeftColumns() || residual == null);
    }

    /** Whether any one right row of its key settles a left row. */
    boolean needsOnePair() {
        return !kind.givesRightColumns() && residual == null;
    }

    /** Whether it only adds the right's one row, if there is one, to every left row. */
    public boolean isUncorrelatedScalar() {
        return kind == JoinKind.SCALAR && keys.isEmpty() && residual == null;
    }

    /** The same join for inputs that have changed places. A key with one name on both sides then comes from the other. */
    public JoinSpec mirrored() {
        List<Key> turned = keys.stream()
                .map(key -> new Key(/* left= */ key.right(), /* right= */ key.left(), key.isNullSafe()))
                .toList();
        return new JoinSpec(kind.mirrored(), turned, residual, possible, mark, kept);
    }

    Schema left(Schema input) {
        return given(input, kind.givesLeftColumns() ? input.names() : List.of(), kind.padsLeft());
    }

    Schema right(Schema input) {
        Set<String> names = new HashSet<>(kind.givesRightColumns() ? input.names() : List.of());
        keys.stream()
                .filter(key -> kind.givesPairs() && key.left().equals(key.right()))
                .forEach(key -> names.remove(key.right()));
        return given(input, names, kind.padsRight());
    }

    private Schema given(Schema input, Collection<String> names, boolean isPadded) {
        return Schema.of(input.retain(Set.copyOf(names)).columns().stream()
                .filter(column -> kept == null || kept.contains(column.name()))
                .map(column -> isPadded ? Column.nullable(column.name(), column.type()) : column)
                .toList());
    }

    public Schema output(Schema left, Schema right) {
        Schema both = left(left).plus(right(right).columns());
        if (residual != null) {
            Binder.bindCondition(residual, PairFilter.schema(residual, left, right));
        }
        return mark == null ? both : both.plus(List.of(new Column(mark, Type.BOOLEAN, kind.isNullAware())));
    }

    JoinSpec keeping(Set<String> wanted) {
        return new JoinSpec(kind, keys, residual, possible, mark, wanted);
    }

    /** The columns of an input that it compares or gives. */
    Set<String> read(int input, Schema available) {
        Set<String> read = new HashSet<>((input == 0 ? left(available) : right(available)).names());
        read.addAll(keys(input));
        Stream.of(residual, possible).filter(Objects::nonNull).forEach(condition -> read.addAll(condition.columns()));
        return read;
    }

    /**
     * What is left of the left's layout if pairs are listed in its order. A left key that an inner join drops lives on in
     * its right partner. Padded rows follow the matches of their batch, so they break the order.
     */
    Layout carry(Layout left) {
        if (kind.tracksRight()) {
            if (left.distribution().isReplicated()) {
                throw QueryException.invalidPlan(
                        "the streamed input of a " + kind.describe("join") + " cannot be broadcast");
            }
            return Layout.ANY;
        } else if (kind != JoinKind.INNER) {
            return kind.padsRight() && !isUncorrelatedScalar() ? left.sortedBy(List.of()) : left;
        }
        List<String> leftKeys = keys(0);
        return left.renamed(name -> kept != null && !kept.contains(name) && leftKeys.contains(name)
                ? keys.get(leftKeys.indexOf(name)).right()
                : name);
    }

    @Override
    public String toString() {
        String parts = Stream.concat(keys.stream(), Stream.ofNullable(residual))
                .map(Object::toString)
                .collect(Collectors.joining(" AND "));
        return parts.isEmpty() ? "" : "on " + parts;
    }
}
