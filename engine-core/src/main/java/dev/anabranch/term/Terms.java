package dev.anabranch.term;

import dev.anabranch.error.QueryException;
import dev.anabranch.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Builds comparisons, logic and choices, checking the operands' types. */
public final class Terms {
    private Terms() {}

    public static Term apply(Routine routine, Type type, Term... operands) {
        return new Term.Apply(routine, List.of(operands), type);
    }

    public static Term bigint(long value) {
        return new Term.Constant(Type.BIGINT, value);
    }

    public static Term equal(Term left, Term right) {
        return compare(Routine.EQUAL, Routine.EQUAL_BYTES, left, right);
    }

    public static Term less(Term left, Term right) {
        return compare(Routine.LESS, Routine.LESS_BYTES, left, right);
    }

    private static Term compare(Routine onNumbers, Routine onBytes, Term left, Term right) {
        Type common = commonType(List.of(left, right));
        return apply(
                common.isBytes() ? onBytes : onNumbers,
                Type.BOOLEAN,
                comparable(left, common),
                comparable(right, common));
    }

    /** A term that orders as its value does in the common type. It cannot fail, even where a cast to that type would. */
    static Term comparable(Term term, Type common) {
        if (common.isExact()) {
            return Casts.rescaleToCompare(term, common.scale());
        } else if (common.isDouble()) {
            return apply(Routine.RANK_OF_DOUBLE, Type.BIGINT, Casts.cast(term, common));
        }
        return term.type().equals(common) ? term : Casts.microsOfDate(term);
    }

    public static Term not(Term condition) {
        return logic(Term.Construct.NOT, List.of(condition));
    }

    public static Term isNull(Term term) {
        return new Term.Special(Term.Construct.IS_NULL, List.of(term), Type.BOOLEAN);
    }

    /** AND, OR or NOT. */
    public static Term logic(Term.Construct construct, List<Term> conditions) {
        conditions.forEach(condition -> requireCondition(condition, construct.name()));
        return new Term.Special(construct, conditions, Type.BOOLEAN);
    }

    /** A CASE over conditions and results in turn, then perhaps a result for the remaining rows. */
    public static Term choice(List<Term> operands) {
        IntPredicate isResult = i -> i % 2 == 1 || i == operands.size() - 1;
        Type type = commonType(IntStream.range(0, operands.size())
                .filter(isResult)
                .mapToObj(operands::get)
                .toList());
        List<Term> typed = new ArrayList<>();
        for (int i = 0; i < operands.size(); i++) {
            typed.add(isResult.test(i) ? Casts.cast(operands.get(i), type) : requireCondition(operands.get(i), "WHEN"));
        }
        if (typed.size() % 2 == 0) {
            typed.add(new Term.Constant(type, null));
        }
        return new Term.Special(Term.Construct.CASE, typed, type);
    }

    static Term coalesce(List<Term> operands) {
        Type type = commonType(operands);
        return new Term.Special(
                Term.Construct.COALESCE,
                operands.stream().map(term -> Casts.cast(term, type)).toList(),
                type);
    }

    static Term requireCondition(Term term, String user) {
        if (!term.type().equals(Type.BOOLEAN)) {
            throw QueryException.invalidPlan(user + " takes a BOOLEAN, not " + term.type());
        }
        return term;
    }

    /** Checks a function's operand. */
    static Term require(Term term, Predicate<Type> test, String wanted) {
        if (!test.test(term.type())) {
            throw QueryException.invalidPlan("it takes " + wanted + ", not " + term.type());
        }
        return term;
    }

    static Term requireText(Term term) {
        return require(term, Type.VARCHAR::equals, "a VARCHAR");
    }

    static Term requireInteger(Term term) {
        return require(term, Type::isInteger, "an integer");
    }

    /** The value of an operand that the expression's builder made a literal. */
    static Object literal(Term term) {
        if (term instanceof Term.Constant constant && constant.value() != null) {
            return constant.value();
        }
        throw QueryException.invalidPlan("a unit, a count of digits or an escape character must be a literal");
    }

    static Type commonType(List<Term> terms) {
        Type common = terms.get(0).type();
        for (Term term : terms) {
            Optional<Type> wider = common.commonWith(term.type());
            if (wider.isEmpty()) {
                throw QueryException.invalidPlan(
                        common + " and " + term.type()
                                + " have no common type; numbers go with numbers, DATE with TIMESTAMP, and others with their own");
            }
            common = wider.get();
        }
        return common;
    }
}
