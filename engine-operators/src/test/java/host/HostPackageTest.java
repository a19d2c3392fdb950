package host;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.anabranch.operator.MappingDefinition;
import dev.anabranch.operator.OperatorContext;
import dev.anabranch.operator.OperatorDefinition;
import dev.anabranch.testing.OperatorCheck;
import dev.anabranch.type.Schema;
import dev.anabranch.vector.Batch;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** The kit tells a host's operators from the built-in ones by their package. */
class HostPackageTest {
    private record Item(long n) {}

    private static class Leaking implements MappingDefinition {
        @Override
        public Schema outputSchema(Schema input) {
            return input;
        }

        @Override
        public UnaryOperator<Batch> newMapper(OperatorContext context) {
            context.memory().reserve(8);
            return UnaryOperator.identity();
        }
    }

    @Test
    void aHostsOperatorIsCheckedInFullInsideAPlanAndAfterPruningHasReplacedIt() {
        Leaking replaced = new Leaking() {
            @Override
            public OperatorDefinition prunedTo(Set<String> wanted) {
                return new Leaking();
            }
        };
        List<Item> items = List.of(new Item(1));

        for (OperatorCheck check :
                List.of(OperatorCheck.of(replaced), OperatorCheck.ofPlan(plan -> plan.apply(new Leaking())))) {
            assertThatThrownBy(() -> check.input(items).produces(items)).hasMessageContaining("Leaking leaked 8 bytes");
        }
    }
}
