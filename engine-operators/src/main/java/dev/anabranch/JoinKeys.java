package dev.anabranch;

import dev.anabranch.error.QueryException;
import dev.anabranch.expression.Expression;
import dev.anabranch.join.JoinSpec;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which pairs of rows a join matches, such as {@code on("a", "b").andNullSafe("c", "d").where(condition)}, and so by
 * which method: by hash if there are keys, and otherwise by nested loops, unless another is asked for. Immutable.
 */
public final class JoinKeys {
    static final JoinKeys EVERY_PAIR = new JoinKeys(List.of(), null, null, Method.STORED);

    /** How the pairs are found. */
    enum Method {
        /** In the stored right input, by hash or, without keys, by nested loops. */
        STORED,
        PARTITIONED,
        MERGE
    }

    final List<JoinSpec.Key> keys;
    final @Nullable Expression comparison;
    final @Nullable Expression residual;
    final Method method;

    private JoinKeys(
            List<JoinSpec.Key> keys, @Nullable Expression comparison, @Nullable Expression residual, Method method) {
        if (comparison != null && !keys.isEmpty()) {
            throw QueryException.invalidPlan(
                    "a join on a condition takes no keys; write on(left, right).where(condition)");
        }
        this.keys = keys;
        this.comparison = comparison;
        this.residual = residual;
        this.method = method;
    }

    /** A column of the left input and one of the right. If their names are the same, the output has it once. */
    public static JoinKeys on(String left, String right) {
        return EVERY_PAIR.and(left, right);
    }

    /** Like {@link #on(String, String)}, but NULL matches NULL. */
    public static JoinKeys onNullSafe(String left, String right) {
        return EVERY_PAIR.andNullSafe(left, right);
    }

    /** Any condition on the columns of both inputs. Every pair of rows is tested, by nested loops. */
    public static JoinKeys on(Expression condition) {
        return new JoinKeys(List.of(), condition, null, Method.STORED);
    }

    /** These keys and one more pair. */
    public JoinKeys and(String leftColumn, String rightColumn) {
        return with(new JoinSpec.Key(leftColumn, rightColumn, false));
    }

    /** These keys and one more pair, in which NULL matches NULL. */
    public JoinKeys andNullSafe(String leftColumn, String rightColumn) {
        return with(new JoinSpec.Key(leftColumn, rightColumn, true));
    }

    private JoinKeys with(JoinSpec.Key key) {
        return new JoinKeys(Stream.concat(keys.stream(), Stream.of(key)).toList(), comparison, residual, method);
    }

    /** A further condition on the columns of both inputs, without which a pair does not match, and never might. */
    public JoinKeys where(Expression condition) {
        return new JoinKeys(keys, comparison, residual == null ? condition : residual.and(condition), method);
    }

    /** Joins by merge, which sorts an input unless it is in ascending order of its keys already. */
    public JoinKeys byMerge() {
        return new JoinKeys(keys, comparison, residual, Method.MERGE);
    }

    /**
     * Joins by hash with a table for each lane, to which exchanges bring the rows of its keys. An input that is already
     * hashed by keys stays where it is. Unlike the default, one shared table, this piles a hot key up on one lane.
     */
    public JoinKeys partitioned() {
        return new JoinKeys(keys, comparison, residual, Method.PARTITIONED);
    }
}
