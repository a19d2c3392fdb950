package dev.anabranch.bench.features;

import static dev.anabranch.expression.Expressions.abs;
import static dev.anabranch.expression.Expressions.ceil;
import static dev.anabranch.expression.Expressions.coalesce;
import static dev.anabranch.expression.Expressions.col;
import static dev.anabranch.expression.Expressions.concat;
import static dev.anabranch.expression.Expressions.dateAdd;
import static dev.anabranch.expression.Expressions.dateDiff;
import static dev.anabranch.expression.Expressions.dateTrunc;
import static dev.anabranch.expression.Expressions.endsWith;
import static dev.anabranch.expression.Expressions.exp;
import static dev.anabranch.expression.Expressions.extract;
import static dev.anabranch.expression.Expressions.floor;
import static dev.anabranch.expression.Expressions.greatest;
import static dev.anabranch.expression.Expressions.left;
import static dev.anabranch.expression.Expressions.length;
import static dev.anabranch.expression.Expressions.ln;
import static dev.anabranch.expression.Expressions.month;
import static dev.anabranch.expression.Expressions.nullIf;
import static dev.anabranch.expression.Expressions.position;
import static dev.anabranch.expression.Expressions.power;
import static dev.anabranch.expression.Expressions.replace;
import static dev.anabranch.expression.Expressions.right;
import static dev.anabranch.expression.Expressions.round;
import static dev.anabranch.expression.Expressions.sign;
import static dev.anabranch.expression.Expressions.sqrt;
import static dev.anabranch.expression.Expressions.substring;
import static dev.anabranch.expression.Expressions.trim;
import static dev.anabranch.expression.Expressions.upper;
import static dev.anabranch.expression.Expressions.when;
import static dev.anabranch.expression.Expressions.year;
import static dev.anabranch.function.Aggregates.count;
import static dev.anabranch.function.Aggregates.max;

import dev.anabranch.expression.DateField;
import dev.anabranch.expression.Expression;
import dev.anabranch.type.Type;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Each function on each type, under a cheap aggregate, and each kind of condition under a count. */
final class ScalarFeatures {
    private final FeatureList list;

    private ScalarFeatures(FeatureList list) {
        this.list = list;
    }

    static void addTo(FeatureList list) {
        ScalarFeatures features = new ScalarFeatures(list);
        features.numbers();
        features.texts();
        features.times();
        features.casts();
        features.conditions();
    }

    private void value(String name, Expression value, String sql) {
        list.add(name, facts -> facts.aggregate(max(value)), "SELECT max(" + sql + ") FROM facts");
    }

    private void condition(String name, Expression condition, String sql) {
        list.add(name, facts -> facts.filter(condition).aggregate(count()), "SELECT count(*) FROM facts WHERE " + sql);
    }

    private void numbers() {
        value("int-arithmetic", col("n").times(3).plus(col("few")).minus(7), "n * 3 + few - 7");
        value("int-mod", col("k").mod(col("few").plus(2)), "k % (few + 2)");
        value("null-arithmetic", col("maybe").plus(col("n")), "maybe + n");
        value("double-arithmetic", col("x").times(col("x")).dividedBy(col("x").plus(1.0)), "x * x / (x + 1)");
        value("decimal-arithmetic", col("price").times(col("few")).plus(col("price")), "price * few + price");
        value("decimal-division", col("price").dividedBy(col("few").plus(1)), "price / (few + 1)");
        value("wide-arithmetic", col("huge").times(col("few")).plus(col("huge")), "huge * few + huge");
        value("abs-sign", abs(col("n")).plus(sign(col("n"))), "abs(n) + sign(n)");
        value("round-decimal", round(col("price"), 1), "round(price, 1)");
        value("round-double", round(col("x"), 2), "round(x, 2)");
        value("floor-ceil", floor(col("x")).plus(ceil(col("x"))), "floor(x) + ceil(x)");
        value("sqrt", sqrt(col("x")), "sqrt(x)");
        value("exp-ln", exp(ln(col("x")).times(0.5)), "exp(ln(x) * 0.5)");
        value("power", power(col("x"), 1.7), "power(x, 1.7)");
        value("greatest", greatest(col("n"), col("few"), col("id")), "greatest(n, few, id)");
        value("coalesce-nullif", coalesce(col("maybe"), nullIf(col("n"), 0)), "coalesce(maybe, nullif(n, 0))");
        value(
                "case",
                when(col("few").lt(3), col("n")).when(col("flag"), col("few")).otherwise(0),
                "CASE WHEN few < 3 THEN n WHEN flag THEN few ELSE 0 END");
    }

    private void texts() {
        value("length", length(col("url")), "length(url)");
        value("length-foreign", length(col("word")), "length(word)");
        value("concat", concat(col("name"), "-", col("digits")), "concat(name, '-', digits)");
        value("substring", substring(col("url"), 55, 8), "substring(url, 55, 8)");
        value("substring-foreign", substring(col("word"), 2, 3), "substring(word, 2, 3)");
        value("left-right", left(col("name"), 3).append(right(col("name"), 3)), "left(name, 3) || right(name, 3)");
        value("upper", upper(col("name")), "upper(name)");
        value("upper-foreign", upper(col("word")), "upper(word)");
        value("trim", trim(col("name"), "kalo"), "trim(name, 'kalo')");
        value("replace", replace(col("url"), "mi", "MI"), "replace(url, 'mi', 'MI')");
        value("position", position("vash", col("url")), "position('vash' IN url)");
    }

    private void times() {
        value("year", year(col("born")).plus(month(col("born"))), "year(born) + month(born)");
        value("hour", extract(DateField.HOUR, col("seen")), "hour(seen)");
        value("date-trunc", dateTrunc(DateField.MONTH, col("seen")), "date_trunc('month', seen)");
        value("date-add", dateAdd(DateField.MONTH, 5, col("seen")), "seen + INTERVAL 5 MONTH");
        value("date-diff", dateDiff(DateField.DAY, col("born"), col("seen")), "date_diff('day', born, seen)");
    }

    private void casts() {
        value("int-to-text", col("n").cast(Type.VARCHAR), "n::VARCHAR");
        value("decimal-to-text", col("price").cast(Type.VARCHAR), "price::VARCHAR");
        value("date-to-text", col("born").cast(Type.VARCHAR), "born::VARCHAR");
        value("text-to-int", col("digits").cast(Type.INT), "digits::INT");
        value("text-to-double", col("digits").cast(Type.DOUBLE), "digits::DOUBLE");
        value("decimal-to-double", col("price").cast(Type.DOUBLE), "price::DOUBLE");
        value("double-to-decimal", col("x").cast(Type.decimal(12, 3)), "x::DECIMAL(12, 3)");
    }

    private void conditions() {
        condition("where-between", col("n").between(-1_000, 500_000), "n BETWEEN -1000 AND 500000");
        condition("where-or", col("x").lt(100.0).or(col("few").eq(3).and(col("flag"))), "x < 100 OR few = 3 AND flag");
        condition("where-null", col("maybe").isNull().or(col("maybe").gt(col("k"))), "maybe IS NULL OR maybe > k");
        condition("where-distinct", col("maybe").isDistinctFrom(col("k")), "maybe IS DISTINCT FROM k");
        condition("where-wide", col("huge").gt(col("price")), "huge > price");
        condition("where-text-order", col("digits").lt("5"), "digits < '5'");
        condition("where-text-in", col("digits").in("1", "22", "333", "4444"), "digits IN ('1', '22', '333', '4444')");
        List<Integer> many = IntStream.range(0, 200).map(i -> i * 997).boxed().toList();
        condition(
                "where-long-in",
                col("n").in(many),
                many.stream().map(String::valueOf).collect(Collectors.joining(", ", "n IN (", ")")));
        condition("like-contains", col("url").like("%vashmi%"), "url LIKE '%vashmi%'");
        condition("like-pattern", col("name").like("lo_a%n%"), "name LIKE 'lo_a%n%'");
        condition("like-foreign", col("word").like("%川_山%"), "word LIKE '%川_山%'");
        condition("ends-with", endsWith(col("url"), "dor"), "ends_with(url, 'dor')");
    }
}
