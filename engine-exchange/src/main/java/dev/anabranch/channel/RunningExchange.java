package dev.anabranch.channel;

import dev.anabranch.exchange.Arrival;
import dev.anabranch.exchange.Exchange;
import dev.anabranch.exchange.Routing;
import dev.anabranch.operator.Input;
import dev.anabranch.operator.LaneContext;
import dev.anabranch.operator.LaneHandle;
import dev.anabranch.operator.Operator;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.OperatorFactory;
import dev.anabranch.operator.WaitReason;
import dev.anabranch.spill.Spiller;
import dev.anabranch.type.Schema;
import dev.anabranch.type.SortKey;
import dev.anabranch.vector.Batch;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** One exchange of one query: a channel for every pair of lanes, and the operators at their ends. Thread-safe. */
public final class RunningExchange implements OperatorFactory {
    /** Pages shrink so that full channels take at most this fraction of the query's share, but not below the floor. */
    private static final int SHARE_OF_MEMORY = 16;

    private static final int SMALLEST_SHRUNK_PAGE = 256;
    private static final int SAMPLE_ROWS_PER_RANGE = 128;

    final PacketPool packets;
    final PageSize pageSize;
    private final Exchange exchange;
    private final OperatorContext context;
    private final Schema schema;
    private final ChannelSettings settings;
    private final Traffic traffic;
    private final WaitReason whenFull;
    private final @Nullable SampledBounds sampledBounds;

    /** By producer, then consumer. */
    private final Channel[][] channels;

    /** {@code whenFull} is what a producer's wait for room is called. */
    public RunningExchange(
            Exchange exchange,
            OperatorContext context,
            ChannelSettings settings,
            List<? extends LaneHandle> producers,
            List<? extends LaneHandle> consumers,
            WaitReason whenFull) {
        this.exchange = exchange;
        this.context = context;
        this.settings = settings;
        this.whenFull = whenFull;
        schema = context.outputSchema();
        traffic = new Traffic(exchange, producers.size(), consumers.size());
        channels = new Channel[producers.size()][consumers.size()];
        for (int p = 0; p < producers.size(); p++) {
            AtomicInteger open = new AtomicInteger(consumers.size());
            for (int c = 0; c < consumers.size(); c++) {
                channels[p][c] = new Channel(
                        p * consumers.size() + c, producers.get(p), consumers.get(c), settings.depth(), open);
            }
        }
        // Besides its queue, a channel has a packet being filled and one being read.
        long inFlight = (long) producers.size() * consumers.size() * (Math.min(settings.depth(), 16) + 2);
        long affordable = Math.max(SMALLEST_SHRUNK_PAGE, context.memory().share() / SHARE_OF_MEMORY / inFlight);
        pageSize = new PageSize(schema, (int) Math.min(settings.pageBytes(), affordable), context.batchRows());
        packets = new PacketPool(schema, context.memory(), settings.overflowAllowance(), inFlight);
        sampledBounds =
                exchange.routing() instanceof Routing.Range range && range.bounds() == null && consumers.size() > 1
                        ? new SampledBounds(range.keySchema(schema), range.keys(), producers, consumers.size())
                        : null;
    }

    public Traffic traffic() {
        return traffic;
    }

    int producerCount() {
        return channels.length;
    }

    private int consumerCount() {
        return channels[0].length;
    }

    /** Opens a producer's end. */
    @Override
    public Operator openSink(int input, LaneContext lane) {
        int consumers = consumerCount();
        if (consumers > 1 && exchange.routing() instanceof Routing.Hash hash) {
            Router router = new HashRouter(schema.indexesOf(hash.columns()), settings.hashSeed(), consumers);
            return sender(lane.lane(), lane.input(0), router);
        } else if (consumers > 1 && exchange.routing() instanceof Routing.Range range) {
            List<SortKey> order = exchange.mergeKeys();
            boolean isSorted = order.size() >= range.keys().size()
                    && order.subList(0, range.keys().size()).equals(range.keys());
            BiFunction<Input, Batch, Operator> senderFor = (rows, bounds) ->
                    sender(lane.lane(), rows, new RangeRouter(schema, range, bounds, consumers, isSorted));
            if (sampledBounds == null) {
                return senderFor.apply(lane.input(0), range.boundRows(schema));
            }
            int sampleRows = SAMPLE_ROWS_PER_RANGE * Math.max(1, consumers / producerCount());
            Sample sample = new Sample(schema, range.keySchema(schema), sampleRows, context.seed() + lane.lane());
            return new SamplingSender(context, lane, sample, sampledBounds, senderFor);
        }
        return sender(lane.lane(), lane.input(0), Router.ALL_ROWS);
    }

    private Operator sender(int lane, Input input, Router router) {
        Channel[] own = channels[lane];
        Spiller spiller = context.spill().newSpiller();
        boolean inSourceOrder = exchange.arrival() == Arrival.SOURCE_ORDER;
        Outlet[] outlets;
        if (exchange.deals()) {
            int width = exchange.routing() == Routing.Blind.DEMAND ? own.length : 1;
            Outlet.Numbering numbering = producerCount() == 1 ? Outlet.Numbering.BY_PACKET : Outlet.Numbering.BY_SPLIT;
            outlets = new Outlet[] {new Outlet(this, own, lane % own.length, width, numbering, spiller)};
        } else {
            outlets = Arrays.stream(own)
                    .map(channel -> new Outlet(this, new Channel[] {channel}, 0, 1, Outlet.Numbering.BY_SPLIT, spiller))
                    .toArray(Outlet[]::new);
        }
        ChannelWait room = new ChannelWait.ForRoom(own, whenFull, channel -> {
            traffic.recordDeadlock();
            channel.grantOverflow(settings.clock().getAsLong());
        });
        return new Sender(input, router, outlets, room, inSourceOrder && producerCount() > 1);
    }

    /** Opens a consumer's end. */
    @Override
    public Operator open(LaneContext lane) {
        return receiver(lane.lane());
    }

    /** The end of one consumer, which need not be a lane. */
    public Operator receiver(int consumer) {
        Channel[] own = Arrays.stream(channels).map(row -> row[consumer]).toArray(Channel[]::new);
        boolean mustChoose = own.length > 1 && exchange.arrival() != Arrival.ANY;
        Inbox inbox = new Inbox(
                this,
                own,
                mustChoose ? WaitReason.MERGE_INPUT : WaitReason.NO_PACKET,
                context.spill().newSpiller());
        return switch (exchange.arrival()) {
            case SOURCE_ORDER -> new SourceOrderReceiver(inbox, exchange.deals() && consumerCount() > 1);
            case MERGED ->
                mustChoose
                        ? new MergingReceiver(inbox, schema, exchange.mergeKeys(), context.batchRows())
                        : new AnyOrderReceiver(inbox);
            case LANE_BY_LANE -> new LaneByLaneReceiver(inbox);
            case ANY -> new AnyOrderReceiver(inbox);
        };
    }

    /** Hands a packet to a channel that {@linkplain Channel#accepts accepts} it. */
    void deliver(Packet packet, Channel channel, Spiller spiller) {
        if (channel.isClosed()) {
            packets.recycle(packet);
            return;
        }
        int rows = packet.rows.rowCount();
        long bytes = pageSize.bytesOf(packet.rows);
        traffic.recordPacket(channel, rows, bytes, pageSize.fullness(rows, bytes));
        if (channel.hasRoom()) {
            channel.endGrant();
            channel.send(packet);
            return;
        }
        Parcel parcel = packet;
        if (!packets.tryAllow(packet)) {
            parcel = new Parcel.Receipt(spiller.write(packet.rows), packet.split(), packet.endsSplit());
            traffic.recordPageWritten();
            packets.recycle(packet);
        }
        overflow(parcel, channel);
    }

    /** Hands a marker to a channel that has room for one or accepts a packet. */
    void deliver(Parcel.Marker marker, Channel channel) {
        if (channel.isClosed()) {
            return;
        } else if (channel.hasRoomForMarker()) {
            channel.send(marker);
        } else {
            overflow(marker, channel);
        }
    }

    private void overflow(Parcel parcel, Channel channel) {
        if (channel.spendGrant()) {
            traffic.recordStall(settings.clock().getAsLong() - channel.grantedAtNanos());
        }
        channel.send(parcel);
    }

    void discard(Parcel parcel) {
        if (parcel instanceof Packet packet) {
            packets.recycle(packet);
        } else if (parcel instanceof Parcel.Receipt receipt) {
            context.spill().discard(receipt.page());
        }
    }
}
