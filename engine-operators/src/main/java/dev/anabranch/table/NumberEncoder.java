package dev.anabranch.table;

import dev.anabranch.type.Type;
import dev.anabranch.vector.Form;
import dev.anabranch.vector.Storage;
import dev.anabranch.vector.Vector;
import dev.anabranch.vector.VectorBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;

/** Keeps a fixed-width column in the narrowest form that holds all its values. */
final class NumberEncoder implements ColumnEncoder {
    private final Type type;
    private final List<Storage> splits = new ArrayList<>();
    private Form form = Form.INT8;

    NumberEncoder(Type type) {
        this.type = type;
    }

    @Override
    public void add(VectorBuffer split) {
        Storage storage = split.vector().storage();
        LongSummaryStatistics range = ColumnEncoder.rangeOf(split.vector(), split.size());
        Form needed = type.isDouble() || storage.form() == Form.INT128
                ? storage.form()
                : range.getCount() == 0 ? Form.INT8 : Form.holding(range.getMin(), range.getMax());
        form = needed.bits() > form.bits() ? needed : form;
        splits.add(storage.copyAs(form, split.size()));
    }

    @Override
    public List<Vector> finish() {
        splits.replaceAll(split -> split.form() == form ? split : split.copyAs(form, split.length()));
        return splits.stream().map(split -> Vector.of(type, split)).toList();
    }
}
