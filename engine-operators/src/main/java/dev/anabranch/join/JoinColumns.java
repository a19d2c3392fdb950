package dev.anabranch.join;

import dev.anabranch.operator.Layout;
import dev.anabranch.type.Schema;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Which columns a join compares and gives. Keys that are paired have types that are stored alike. The output is the
 * left's columns and then the right's, without a right key that has the same name as its left one.
 *
 * @param kept the columns to give; null for all
 */
public record JoinColumns(
        List<String> leftKeys,
        List<String> rightKeys,
        @Nullable Set<String> kept) {
    Schema left(Schema input) {
        return kept == null ? input : input.retain(kept);
    }

    Schema right(Schema input) {
        Set<String> names = new HashSet<>(kept == null ? input.names() : kept);
        for (int i = 0; i < leftKeys.size(); i++) {
            if (leftKeys.get(i).equals(rightKeys.get(i))) {
                names.remove(rightKeys.get(i));
            }
        }
        return input.retain(names);
    }

    Schema output(List<Schema> inputs) {
        return left(inputs.get(0)).plus(right(inputs.get(1)).columns());
    }

    List<String> keys(int input) {
        return input == 0 ? leftKeys : rightKeys;
    }

    JoinColumns keeping(Set<String> wanted) {
        return new JoinColumns(leftKeys, rightKeys, wanted);
    }

    Set<String> read(int input, Set<String> wanted) {
        Set<String> read = new HashSet<>(wanted);
        read.addAll(keys(input));
        return read;
    }

    /** The left's layout in the output, where a left key that is dropped lives on in its right partner. */
    Layout carry(Layout left) {
        return left.renamed(name -> kept != null && !kept.contains(name) && leftKeys.contains(name)
                ? rightKeys.get(leftKeys.indexOf(name))
                : name);
    }

    @Override
    public String toString() {
        return IntStream.range(0, leftKeys.size())
                .mapToObj(i -> leftKeys.get(i) + " = " + rightKeys.get(i))
                .collect(Collectors.joining(" AND ", "on ", ""));
    }
}
