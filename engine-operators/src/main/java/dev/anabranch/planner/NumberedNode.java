package dev.anabranch.planner;

import dev.anabranch.profile.TreeText;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** A node of a finished plan, with the number that {@code explain()}, profiles and errors know it by. */
public record NumberedNode(int id, PlanNode node, List<NumberedNode> inputs) {
    /** Numbers a plan from 0 at its root, each node before its inputs. */
    public static NumberedNode of(PlanNode root) {
        return number(root, new AtomicInteger());
    }

    private static NumberedNode number(PlanNode node, AtomicInteger next) {
        int id = next.getAndIncrement();
        List<NumberedNode> inputs = new ArrayList<>();
        for (PlanNode input : node.inputs()) {
            inputs.add(number(input, next));
        }
        return new NumberedNode(id, node, inputs);
    }

    public String name() {
        return id == 0 ? "result" : node.name();
    }

    public String details() {
        return id == 0 ? "" : node.details();
    }

    public String label() {
        return "#" + id + " " + name();
    }

    public String explain() {
        return TreeText.of(this, NumberedNode::inputs, each -> List.of(each.label() + " " + each.details()));
    }
}
