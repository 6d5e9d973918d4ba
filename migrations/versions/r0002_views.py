"""The public views. They use no custom function, so any SQL client can read them."""

from alembic import op

revision = "0002"
down_revision = "0001"

WHOLE_DIMENSIONS = (
    "level_littlestone",
    "branching",
    "littlestone",
    "vc",
    "natarajan",
    "ds",
    "graph",
    "natarajan_threshold",
    "sequential_graph",
    "best_order",
    "self_directed",
    "bandit_littlestone",
    "list_littlestone_2",
)


# Subqueries, not joins: a query pays only for the columns that it reads.
def exact_value(dimension: str, kind: str = "INTEGER") -> str:
    return f"""(
        SELECT CAST(d.lower_bound AS {kind}) FROM dimensions d
        WHERE d.class_id = c.id AND d.dimension = '{dimension}' AND d.lower_fraction = d.upper_fraction
    ) AS {dimension}"""


def reference(column: str) -> str:
    return f"""(
        SELECT r.{column} FROM class_references r
        WHERE r.class_id = c.id AND r.horizon = k.horizon AND k.protocol = 'full'
    )"""


def game_results(extra_columns: str = "", condition: str = "") -> str:
    return f"""
    SELECT
        g.id AS game_id,
        (SELECT n.name FROM class_names n WHERE n.class_id = c.id ORDER BY n.id LIMIT 1) AS class_name,
        COALESCE((SELECT s.name FROM sequences s WHERE s.id = g.sequence_id), k.sequence_name)
            AS sequence_name,
        k.horizon, k.setting, c.loss, l.spec AS learner, a.spec AS adversary, NULLIF(g.seed, -1) AS seed,
        k.protocol, g.status, g.reason, g.mistakes, g.learner_loss, g.best_loss, g.regret,
        {", ".join(map(exact_value, WHOLE_DIMENSIONS[:3]))},
        g.sequence_branching, g.minimax,
        {reference("mistake_bound")} AS mistake_bound,
        COALESCE(g.regret_bound, {reference("regret_bound")}) AS regret_bound,
        g.violations, g.seconds,
        l.version AS learner_version, a.version AS adversary_version, c.hash AS class_hash{extra_columns}
    FROM games g
    JOIN contests k ON k.id = g.contest_id
    JOIN classes c ON c.id = k.class_id
    JOIN players l ON l.id = g.learner_id
    JOIN players a ON a.id = k.adversary_id
    {condition}"""


CURRENT_GAMES = """
    JOIN contests k ON k.id = g.contest_id
    JOIN players l ON l.id = g.learner_id AND l.is_current
    JOIN players a ON a.id = k.adversary_id AND a.is_current"""


def reference_check(column: str, side: str, setting: str) -> str:
    excess = f"g.regret - r.{column}" if side == "upper" else f"r.{column} - g.regret"
    return f"""
    SELECT g.id, '{column}', '{side}', 'reference', r.{column}, g.regret, {excess} <= 1e-8 * (1 + r.{column})
    FROM games g {CURRENT_GAMES}
    JOIN class_references r ON r.class_id = k.class_id AND r.horizon = k.horizon
    WHERE g.status = 'done' AND k.protocol = 'full' AND k.setting = '{setting}' AND r.{column} IS NOT NULL"""


VIEWS = {
    "class_summary": f"""
    SELECT n.name, c.kind, n.family, c.concepts, c.instances, c.labels,
        {", ".join(map(exact_value, WHOLE_DIMENSIONS))},
        {exact_value("randomized_littlestone", "DOUBLE PRECISION")},
        c.loss, c.features, n.parameters, n.description, n.collection, c.hash AS class_hash
    FROM class_names n JOIN classes c ON c.id = n.class_id""",
    "dimension_values": """
    SELECT n.name AS class_name, d.dimension, d.lower_bound, d.upper_bound,
        d.lower_fraction = d.upper_fraction AS exact, d.seconds,
        d.lower_fraction, d.upper_fraction, d.lower_origin, d.upper_origin, c.hash AS class_hash
    FROM class_names n JOIN classes c ON c.id = n.class_id JOIN dimensions d ON d.class_id = c.id""",
    "game_results": game_results(condition="WHERE l.is_current AND a.is_current"),
    "all_game_results": game_results(extra_columns=", l.is_current AND a.is_current AS is_current"),
    "bound_checks": " UNION ALL ".join(
        [
            f"""
            SELECT b.game_id, b.bound, b.side, b.role, b.bound_value, b.measured, b.holds
            FROM checks b JOIN games g ON g.id = b.game_id {CURRENT_GAMES}""",
            reference_check("b_bound", "upper", "realizable"),
            reference_check("ld_bound", "upper", "realizable"),
            reference_check("natarajan_bound", "upper", "realizable"),
            reference_check("mistake_lower", "lower", "realizable"),
            reference_check("regret_bound", "upper", "agnostic"),
            reference_check("regret_lower", "lower", "agnostic"),
        ]
    ),
}


def upgrade() -> None:
    for name, query in VIEWS.items():
        op.execute(f"CREATE VIEW {name} AS {query}")


def downgrade() -> None:
    for name in VIEWS:
        op.execute(f"DROP VIEW {name}")
