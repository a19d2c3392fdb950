package dev.anabranch.channel;

import dev.anabranch.key.SortedMerge;
import dev.anabranch.operator.Step;
import dev.anabranch.type.Schema;
import dev.anabranch.type.SortKey;
import dev.anabranch.vector.Batch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Merges its channels by key. */
final class MergingReceiver extends Receiver implements SortedMerge.Inputs {
    private final SortedMerge merge;

    MergingReceiver(Inbox inbox, Schema schema, List<SortKey> keys, int batchRows) {
        super(inbox);
        merge = new SortedMerge(schema, keys, inbox.channels.length, this, batchRows);
    }

    @Override
    public Step step() {
        Batch batch = merge.next();
        if (batch != null) {
            return inbox.emit(batch);
        }
        return merge.isFinished() ? Step.DONE : inbox.await(merge.awaitedInput());
    }

    @Override
    public @Nullable Batch poll(int input) {
        return inbox.poll(input, input);
    }

    @Override
    public boolean isFinished(int input) {
        return inbox.channels[input].isFinished();
    }
}
