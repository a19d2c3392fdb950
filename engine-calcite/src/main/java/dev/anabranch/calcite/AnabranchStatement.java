package dev.anabranch.calcite;

import dev.anabranch.QueryOptions;
import dev.anabranch.profile.QueryProfile;
import java.util.List;
import java.util.function.UnaryOperator;

/** What the driver's statements offer beyond JDBC, through {@code statement.unwrap(AnabranchStatement.class)}. */
public interface AnabranchStatement {
    /**
     * The profiles of the latest execution, from any thread and at any time: one for each part that ran on the engine,
     * which is usually the whole statement.
     */
    List<QueryProfile> profiles();

    /** Changes the engine's default options for this statement's later executions. */
    void setOptions(UnaryOperator<QueryOptions> change);
}
