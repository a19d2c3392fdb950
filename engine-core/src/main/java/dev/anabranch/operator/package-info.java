/**
 * The contract that built-in and custom operators follow alike. An {@link dev.anabranch.operator.OperatorDefinition}
 * stands in a plan; each query starts one {@link dev.anabranch.operator.OperatorFactory} from it, which holds what the
 * lanes share; each lane opens an {@link dev.anabranch.operator.Operator} and steps it.
 */
@NullMarked
package dev.anabranch.operator;

import org.jspecify.annotations.NullMarked;
