package dev.anabranch.type;

import dev.anabranch.error.ErrorCategory;
import dev.anabranch.error.QueryException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.stream.LongStream;

/** A mutable signed 128-bit integer: the slot in which wide arithmetic leaves its result, so that none allocates. */
public final class Int128 {
    private static final long[] POWERS_OF_TEN = LongStream.iterate(1, power -> power * 10)
            .limit(Type.LONG_PRECISION + 1)
            .toArray();

    private long high;
    private long low;

    public long high() {
        return high;
    }

    public long low() {
        return low;
    }

    public static boolean fitsLong(long high, long low) {
        return high == low >> 63;
    }

    /** Whether a number has at most this many digits, of 18 or fewer. */
    public static boolean hasAtMostDigits(long value, int digits) {
        return value < POWERS_OF_TEN[digits] && value > -POWERS_OF_TEN[digits];
    }

    public static BigInteger toBigInteger(long high, long low) {
        if (fitsLong(high, low)) {
            return BigInteger.valueOf(low);
        }
        return new BigInteger(ByteBuffer.allocate(16).putLong(high).putLong(low).array());
    }

    public void set(long newHigh, long newLow) {
        high = newHigh;
        low = newLow;
    }

    public void set(BigInteger value) {
        requireFit(value.bitLength() < 128);
        set(value.shiftRight(64).longValue(), value.longValue());
    }

    public void setSum(long aHigh, long aLow, long bHigh, long bLow) {
        long sumLow = aLow + bLow;
        long sumHigh = aHigh + bHigh + (((aLow & bLow) | ((aLow | bLow) & ~sumLow)) >>> 63);
        requireFit(((aHigh ^ sumHigh) & (bHigh ^ sumHigh)) >= 0);
        set(sumHigh, sumLow);
    }

    public void setDifference(long aHigh, long aLow, long bHigh, long bLow) {
        long differenceHigh = aHigh - bHigh - (((~aLow & bLow) | (~(aLow ^ bLow) & (aLow - bLow))) >>> 63);
        requireFit(((aHigh ^ bHigh) & (aHigh ^ differenceHigh)) >= 0);
        set(differenceHigh, aLow - bLow);
    }

    public void setProduct(long aHigh, long aLow, long bHigh, long bLow) {
        requireFit(trySetProduct(aHigh, aLow, bHigh, bLow));
    }

    /** Like {@link #setProduct}, but a product beyond 128 bits becomes the nearest value within them. */
    public void setSaturatedProduct(long aHigh, long aLow, long bHigh, long bLow) {
        if (!trySetProduct(aHigh, aLow, bHigh, bLow)) {
            long sign = (aHigh ^ bHigh) >> 63;
            set(Long.MAX_VALUE ^ sign, ~sign);
        }
    }

    private boolean trySetProduct(long aHigh, long aLow, long bHigh, long bLow) {
        if (fitsLong(aHigh, aLow) && fitsLong(bHigh, bLow)) {
            set(Math.multiplyHigh(aLow, bLow), aLow * bLow);
        } else if (magnitudeBits(aHigh, aLow) + magnitudeBits(bHigh, bLow) < 127) {
            set(Math.unsignedMultiplyHigh(aLow, bLow) + aHigh * bLow + aLow * bHigh, aLow * bLow);
        } else {
            BigInteger product = toBigInteger(aHigh, aLow).multiply(toBigInteger(bHigh, bLow));
            if (product.bitLength() >= 128) {
                return false;
            }
            set(product);
        }
        return true;
    }

    private static int magnitudeBits(long high, long low) {
        long sign = high >> 63;
        return high != sign ? 128 - Long.numberOfLeadingZeros(high ^ sign) : 64 - Long.numberOfLeadingZeros(low ^ sign);
    }

    /** Raises the error for a result beyond 128 bits, unless it fits. */
    public static void requireFit(boolean fits) {
        if (!fits) {
            throw new QueryException(
                    ErrorCategory.OVERFLOW, "a result needs more than 38 digits; lower its scale or cast to DOUBLE");
        }
    }
}
