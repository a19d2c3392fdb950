package dev.anabranch.store;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import dev.anabranch.key.PlainWords;
import dev.anabranch.memory.MemoryAccount;
import dev.anabranch.type.Ordering;
import dev.anabranch.type.Type;
import dev.anabranch.vector.Batch;
import dev.anabranch.vector.BatchBuffer;
import dev.anabranch.vector.Scratch;
import dev.anabranch.vector.Vector;
import dev.anabranch.vector.VectorBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.agrona.BitUtil;
import org.jspecify.annotations.Nullable;

/**
 * Rows in pages of words, each row at an {@link Address} that holds until {@link #clear}. Pages start small and
 * double, so that a store of few rows costs little. One thread may add rows, or many may read.
 */
public final class RowStore {
    private static final int FIRST_PAGE_WORDS = 64;

    /** The text that one batch read from a store may hold, unless a single row is larger. */
    private static final int BATCH_TEXT_BYTES = 256 << 10;

    private static final int TILE_WORDS = 1 << 15;
    private static final int FEWEST_TILE_ROWS = 64;

    private final RowLayout layout;
    private final int width;
    private final int firstPageWords;
    private final MemoryAccount memory;
    private final TextPages ownText;
    private final List<TextPages> absorbedText = new ArrayList<>();
    private long[][] pages = {};
    private TextPages[] textOfPage = {};
    private int[] wordsUsed = Scratch.NO_INTS;
    private int pageCount;
    private long rowCount;
    private long pageBytes;
    private int[] appended = Scratch.NO_INTS;
    private final PlainWords plain = new PlainWords();

    public RowStore(RowLayout layout, MemoryAccount memory) {
        this(layout, memory, FIRST_PAGE_WORDS);
    }

    /** A store whose first page has this many words, a power of two. */
    public RowStore(RowLayout layout, MemoryAccount memory, int firstPageWords) {
        this.firstPageWords = firstPageWords;
        this.layout = layout;
        this.memory = memory;
        width = layout.width();
        ownText = new TextPages(memory);
    }

    public RowLayout layout() {
        return layout;
    }

    public long rowCount() {
        return rowCount;
    }

    /** The memory that the pages take. */
    public long bytes() {
        long bytes = pageBytes + ownText.bytes();
        for (TextPages text : absorbedText) {
            bytes += text.bytes();
        }
        return bytes;
    }

    public int pageCount() {
        return pageCount;
    }

    /** The pages, for loops that work on rows in place. Fetch them again after adding rows. */
    public long[][] pages() {
        return pages;
    }

    /** Adds a row whose words are all zero and whose values are not NULL. */
    public int allocate() {
        int last = pageCount - 1;
        if (last < 0 || wordsUsed[last] + width > pages[last].length) {
            int length = Math.min(Address.PAGE_WORDS, last < 0 ? firstPageWords : 2 * pages[last].length);
            addPage(memory.takeWords(Math.max(length, BitUtil.findNextPositivePowerOfTwo(width))), 0, ownText);
            last++;
        }
        rowCount++;
        wordsUsed[last] += width;
        return Address.of(last, wordsUsed[last] - width);
    }

    /** Adds {@code count} such rows and lists their addresses. */
    public void allocate(int count, int[] addresses) {
        int done = 0;
        while (done < count) {
            int address = allocate();
            int last = pageCount - 1;
            int more = Math.min(count - done - 1, (pages[last].length - wordsUsed[last]) / width);
            for (int i = 0; i <= more; i++) {
                addresses[done + i] = address + i * width;
            }
            wordsUsed[last] += more * width;
            rowCount += more;
            done += more + 1;
        }
    }

    private void addPage(long[] page, int used, TextPages text) {
        requireRoom(pageCount < Address.MAX_PAGES);
        if (pageCount == pages.length) {
            int capacity = Math.max(4, 2 * pageCount);
            pages = Arrays.copyOf(pages, capacity);
            textOfPage = Arrays.copyOf(textOfPage, capacity);
            wordsUsed = Arrays.copyOf(wordsUsed, capacity);
        }
        pages[pageCount] = page;
        textOfPage[pageCount] = text;
        wordsUsed[pageCount++] = used;
        pageBytes += (long) Long.BYTES * page.length;
    }

    static void requireRoom(boolean hasRoom) {
        if (!hasRoom) {
            throw new QueryException(
                    ErrorCategory.LIMIT_EXCEEDED, "one store of rows has outgrown its limit of about 16 GiB");
        }
    }

    /**
     * Copies {@code count} rows, counted from {@code from} in {@code rows} or, without it, in the batch. Columns beyond
     * the batch's stay zero. Returns their addresses, valid until the next call.
     */
    public int[] append(Batch batch, int @Nullable [] rows, int from, int count) {
        appended = Scratch.atLeast(appended, count);
        allocate(count, appended);
        write(batch, rows, from, count, appended);
        return appended;
    }

    /** Like {@link #append}, into rows that have just been allocated. */
    public void write(Batch batch, int @Nullable [] rows, int from, int count, int[] addresses) {
        int tile = tileRows();
        for (int done = 0; done < count; done += tile) {
            int size = Math.min(tile, count - done);
            writeTile(
                    batch,
                    rows,
                    from + done,
                    size,
                    done == 0 ? addresses : Arrays.copyOfRange(addresses, done, done + size));
        }
    }

    private void writeTile(Batch batch, int @Nullable [] rows, int from, int count, int[] addresses) {
        for (int column = 0; column < batch.columnCount(); column++) {
            Vector source = batch.column(column);
            if (source.type().isBytes() || layout.type(column).isWide()) {
                for (int i = 0; i < count; i++) {
                    set(addresses[i], column, source, rows == null ? from + i : rows[from + i]);
                }
            } else {
                scatter(pages, addresses, count, layout.word(column), plain.read(source, rows, from, count));
                if (source.mayHaveNulls() && layout.isNullable(column)) {
                    flagNulls(addresses, count, layout.nullBit(column), plain.nullMasks());
                }
            }
        }
    }

    private void flagNulls(int[] addresses, int count, int bit, long[] nullMasks) {
        for (int i = 0; i < count; i++) {
            int address = addresses[i];
            pages[Address.page(address)][Address.word(address) + bit / Long.SIZE] |= nullMasks[i] & (1L << bit);
        }
    }

    private static void scatter(long[][] pages, int[] addresses, int count, int word, long[] values) {
        for (int i = 0; i < count; i++) {
            int address = addresses[i];
            pages[Address.page(address)][Address.word(address) + word] = values[i];
        }
    }

    /** Sets one value. A byte string that it replaces keeps its space until {@link #clear}. */
    public void set(int address, int column, Vector source, int row) {
        boolean isNull = source.isNull(row);
        if (layout.isNullable(column)) {
            setNull(address, column, isNull);
        }
        if (isNull) {
            return;
        }
        long[] page = pages[Address.page(address)];
        int at = Address.word(address) + layout.word(column);
        if (source.type().isBytes()) {
            page[at] = textOfPage[Address.page(address)].add(source.bytes(), source.start(row), source.end(row));
        } else {
            page[at] = source.getLong(row);
            if (layout.type(column).isWide()) {
                page[at + 1] = source.getHigh(row);
            }
        }
    }

    /** Sets the NULL flag of a nullable column. */
    public void setNull(int address, int column, boolean isNull) {
        int bit = layout.nullBit(column);
        long[] page = pages[Address.page(address)];
        int at = Address.word(address) + bit / Long.SIZE;
        page[at] = isNull ? page[at] | (1L << bit) : page[at] & ~(1L << bit);
    }

    public boolean isNull(int address, int column) {
        int bit = layout.nullBit(column);
        return bit >= 0 && (word(address, bit / Long.SIZE) & (1L << bit)) != 0;
    }

    /** One word of a row, numbered as {@link RowLayout#word} numbers them. */
    public long word(int address, int word) {
        return pages[Address.page(address)][Address.word(address) + word];
    }

    public void setWord(int address, int word, long value) {
        pages[Address.page(address)][Address.word(address) + word] = value;
    }

    /** Copies one word of each of {@code count} rows. */
    public void readWords(int[] addresses, int from, int count, int word, long[] out, int at) {
        long[][] all = pages;
        for (int i = 0; i < count; i++) {
            int address = addresses[from + i];
            out[at + i] = all[Address.page(address)][Address.word(address) + word];
        }
    }

    /** Appends a column of {@code count} rows to a buffer. */
    public void read(int column, int[] addresses, int from, int count, VectorBuffer out) {
        int word = layout.word(column);
        int at = out.size();
        if (layout.type(column).isBytes()) {
            for (int i = from; i < from + count; i++) {
                long reference = word(addresses[i], word);
                int start = TextPages.start(reference);
                out.appendBytes(textPage(addresses[i], reference), start, start + TextPages.length(reference));
            }
        } else if (layout.type(column).isWide()) {
            for (int i = from; i < from + count; i++) {
                out.appendWide(word(addresses[i], word + 1), word(addresses[i], word));
            }
        } else {
            out.extend(count);
            readWords(addresses, from, count, word, out.words(), at);
        }
        int first = layout.isNullable(column) ? 0 : count;
        while (first < count && !isNull(addresses[from + first], column)) {
            first++;
        }
        if (first < count) {
            boolean[] nulls = out.nulls();
            for (int i = first; i < count; i++) {
                nulls[at + i] = isNull(addresses[from + i], column);
            }
        }
    }

    /** Replaces a buffer's rows with as many of these as make a batch of reasonable size, at least one. */
    public Batch read(int[] columns, int[] addresses, int from, int count, BatchBuffer out) {
        int fitting = rowsFitting(columns, addresses, from, count);
        out.clear();
        for (int done = 0, tile = tileRows(); done < fitting; done += tile) {
            for (int i = 0; i < out.columnCount(); i++) {
                read(columns[i], addresses, from + done, Math.min(tile, fitting - done), out.column(i));
            }
        }
        out.endRows(fitting);
        return out.batch();
    }

    /** Wide rows are read and written so many at a time, to stay in the cache from one column to the next. */
    private int tileRows() {
        return Math.max(FEWEST_TILE_ROWS, TILE_WORDS / width);
    }

    private int rowsFitting(int[] columns, int[] addresses, int from, int count) {
        if (!layout.hasText()) {
            return count;
        }
        int[] textWords = Arrays.stream(columns)
                .filter(column -> layout.type(column).isBytes())
                .map(layout::word)
                .toArray();
        long textBytes = 0;
        for (int i = 0; textWords.length > 0 && i < count; i++) {
            for (int word : textWords) {
                textBytes += TextPages.length(word(addresses[from + i], word));
            }
            if (textBytes >= BATCH_TEXT_BYTES) {
                return i + 1;
            }
        }
        return count;
    }

    /** Compares a stored value with one in a vector, neither of them NULL. */
    public int compare(int address, int column, Vector other, int row) {
        Type type = layout.type(column);
        long word = word(address, layout.word(column));
        if (type.isBytes()) {
            int start = TextPages.start(word);
            int end = start + TextPages.length(word);
            return Ordering.compare(
                    textPage(address, word), start, end, other.bytes(), other.start(row), other.end(row));
        } else if (type.isDouble()) {
            return Long.compare(Ordering.rankOfBits(word), Ordering.rank(other.getDouble(row)));
        }
        long high = type.isWide() ? word(address, layout.word(column) + 1) : word >> 63;
        return Ordering.compare(high, word, other.getHigh(row), other.getLong(row));
    }

    byte[] textPage(int address, long reference) {
        return textOfPage[Address.page(address)].page(reference);
    }

    /**
     * Lists rows in order of addition, from {@code position} on and before page {@code endPage}, into the places from
     * {@code at} up to at most {@code most}. Returns the place after the last. A row's address plus the layout's width
     * is the position after it.
     */
    public int list(int position, int endPage, int[] addresses, int at, int most) {
        int count = at;
        int word = Address.word(position);
        for (int page = Address.page(position); page < endPage && count < most; page++) {
            for (int used = wordsUsed[page]; word < used && count < most; word += width) {
                addresses[count++] = Address.of(page, word);
            }
            word = 0;
        }
        return count;
    }

    /** Takes over the rows of a store with the same layout and account, which is not used again. */
    public void absorb(RowStore other) {
        for (int page = 0; page < other.pageCount; page++) {
            addPage(other.pages[page], other.wordsUsed[page], other.textOfPage[page]);
        }
        rowCount += other.rowCount;
        absorbedText.add(other.ownText);
        absorbedText.addAll(other.absorbedText);
    }

    /** Drops all rows and gives back their memory. */
    public void clear() {
        for (int page = 0; page < pageCount; page++) {
            memory.giveBack(pages[page]);
        }
        ownText.clear();
        absorbedText.forEach(TextPages::clear);
        absorbedText.clear();
        pages = new long[0][];
        pageCount = 0;
        rowCount = 0;
        pageBytes = 0;
    }
}
