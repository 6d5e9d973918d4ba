"""The tables."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "classes",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("hash", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("loss", sa.Text(), nullable=False),
        sa.Column("concepts", sa.Integer(), nullable=True),
        sa.Column("instances", sa.Integer(), nullable=False),
        sa.Column("labels", sa.Integer(), nullable=True),
        sa.Column("features", sa.Integer(), nullable=True),
        sa.Column("header", sa.Text(), nullable=False),
        sa.Column("cells", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_classes")),
        sa.UniqueConstraint("hash", name=op.f("uq_classes_hash")),
    )
    op.create_table(
        "players",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("role", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("spec", sa.Text(), nullable=False),
        sa.Column("version", sa.Text(), nullable=False),
        sa.Column("parameters", sa.Text(), nullable=False),
        sa.Column("is_current", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_players")),
        sa.UniqueConstraint("role", "spec", "version", name=op.f("uq_players_role_spec_version")),
    )
    op.create_table(
        "registry_info",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("name", name=op.f("pk_registry_info")),
    )
    op.create_table(
        "class_names",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("class_id", sa.Integer(), nullable=False),
        sa.Column("family", sa.Text(), nullable=True),
        sa.Column("parameters", sa.Text(), nullable=True),
        sa.Column("description", sa.Text(), nullable=True),
        sa.Column("collection", sa.Text(), nullable=True),
        sa.Column("part_names", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["class_id"], ["classes.id"], name=op.f("fk_class_names_class_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_class_names")),
        sa.UniqueConstraint("name", name=op.f("uq_class_names_name")),
    )
    op.create_index(op.f("ix_class_names_class_id"), "class_names", ["class_id"], unique=False)
    op.create_table(
        "class_references",
        sa.Column("class_id", sa.Integer(), nullable=False),
        sa.Column("horizon", sa.Integer(), nullable=False),
        sa.Column("ld_bound", sa.Double(), nullable=True),
        sa.Column("b_bound", sa.Double(), nullable=False),
        sa.Column("natarajan_bound", sa.Double(), nullable=True),
        sa.Column("mistake_bound", sa.Double(), nullable=False),
        sa.Column("mistake_lower", sa.Double(), nullable=False),
        sa.Column("regret_bound", sa.Double(), nullable=True),
        sa.Column("regret_lower", sa.Double(), nullable=False),
        sa.Column("exact", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["class_id"], ["classes.id"], name=op.f("fk_class_references_class_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("class_id", "horizon", name=op.f("pk_class_references")),
    )
    op.create_table(
        "dimensions",
        sa.Column("class_id", sa.Integer(), nullable=False),
        sa.Column("dimension", sa.Text(), nullable=False),
        sa.Column("lower_fraction", sa.Text(), nullable=False),
        sa.Column("upper_fraction", sa.Text(), nullable=False),
        sa.Column("lower_bound", sa.Double(), nullable=False),
        sa.Column("upper_bound", sa.Double(), nullable=False),
        sa.Column("lower_origin", sa.Text(), nullable=False),
        sa.Column("upper_origin", sa.Text(), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("seconds", sa.Double(), nullable=False),
        sa.Column("budget", sa.Double(), nullable=False),
        sa.Column("witness", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["class_id"], ["classes.id"], name=op.f("fk_dimensions_class_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("class_id", "dimension", name=op.f("pk_dimensions")),
    )
    op.create_table(
        "claims",
        sa.Column("class_id", sa.Integer(), nullable=False),
        sa.Column("dimension", sa.Text(), nullable=False),
        sa.Column("lower_fraction", sa.Text(), nullable=False),
        sa.Column("upper_fraction", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["class_id"], ["classes.id"], name=op.f("fk_claims_class_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint(
            "class_id", "dimension", "lower_fraction", "upper_fraction", name=op.f("pk_claims")
        ),
    )
    op.create_table(
        "sequences",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("class_id", sa.Integer(), nullable=False),
        sa.Column("hash", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("origin", sa.Text(), nullable=False),
        sa.Column("length", sa.Integer(), nullable=False),
        sa.Column("outside_labels", sa.Text(), nullable=False),
        sa.Column("instances", sa.LargeBinary(), nullable=False),
        sa.Column("labels", sa.LargeBinary(), nullable=True),
        sa.ForeignKeyConstraint(
            ["class_id"], ["classes.id"], name=op.f("fk_sequences_class_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_sequences")),
        sa.UniqueConstraint("class_id", "hash", name=op.f("uq_sequences_class_id_hash")),
    )
    op.create_table(
        "contests",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("hash", sa.Text(), nullable=False),
        sa.Column("class_id", sa.Integer(), nullable=False),
        sa.Column("adversary_id", sa.Integer(), nullable=False),
        sa.Column("setting", sa.Text(), nullable=False),
        sa.Column("protocol", sa.Text(), nullable=False),
        sa.Column("horizon", sa.Integer(), nullable=False),
        sa.Column("sequence_name", sa.Text(), nullable=False),
        sa.Column("sequence_id", sa.Integer(), nullable=True),
        sa.Column("shuffled", sa.Boolean(), nullable=False),
        sa.Column("witnesses", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["adversary_id"], ["players.id"], name=op.f("fk_contests_adversary_id")),
        sa.ForeignKeyConstraint(
            ["class_id"], ["classes.id"], name=op.f("fk_contests_class_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["sequence_id"], ["sequences.id"], name=op.f("fk_contests_sequence_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_contests")),
        sa.UniqueConstraint("hash", name=op.f("uq_contests_hash")),
    )
    op.create_index(op.f("ix_contests_class_id"), "contests", ["class_id"], unique=False)
    op.create_index(op.f("ix_contests_sequence_id"), "contests", ["sequence_id"], unique=False)
    op.create_table(
        "games",
        sa.Column(
            "id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), autoincrement=False, nullable=False
        ),
        sa.Column("contest_id", sa.Integer(), nullable=False),
        sa.Column("learner_id", sa.Integer(), nullable=False),
        sa.Column("seed", sa.Integer(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=True),
        sa.Column("budget", sa.Double(), nullable=False),
        sa.Column("seconds", sa.Double(), nullable=False),
        sa.Column("violations", sa.Integer(), nullable=False),
        sa.Column("mistakes", sa.Integer(), nullable=True),
        sa.Column("learner_loss", sa.Double(), nullable=True),
        sa.Column("best_loss", sa.Double(), nullable=True),
        sa.Column("regret", sa.Double(), nullable=True),
        sa.Column("sequence_branching", sa.Integer(), nullable=True),
        sa.Column("minimax", sa.Double(), nullable=True),
        sa.Column("regret_bound", sa.Double(), nullable=True),
        sa.Column("sequence_id", sa.Integer(), nullable=True),
        sa.Column("transcript", sa.LargeBinary(), nullable=True),
        sa.ForeignKeyConstraint(
            ["contest_id"], ["contests.id"], name=op.f("fk_games_contest_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["learner_id"], ["players.id"], name=op.f("fk_games_learner_id")),
        sa.ForeignKeyConstraint(["sequence_id"], ["sequences.id"], name=op.f("fk_games_sequence_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_games")),
        sa.UniqueConstraint(
            "contest_id", "learner_id", "seed", name=op.f("uq_games_contest_id_learner_id_seed")
        ),
    )
    op.create_index(op.f("ix_games_sequence_id"), "games", ["sequence_id"], unique=False)
    op.create_table(
        "checks",
        sa.Column("game_id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("bound", sa.Text(), nullable=False),
        sa.Column("side", sa.Text(), nullable=False),
        sa.Column("role", sa.Text(), nullable=False),
        sa.Column("bound_value", sa.Double(), nullable=False),
        sa.Column("measured", sa.Double(), nullable=False),
        sa.Column("holds", sa.Boolean(), nullable=True),
        sa.ForeignKeyConstraint(
            ["game_id"], ["games.id"], name=op.f("fk_checks_game_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("game_id", "position", name=op.f("pk_checks")),
        sqlite_with_rowid=False,
    )


def downgrade() -> None:
    for table in (
        "checks",
        "games",
        "contests",
        "sequences",
        "claims",
        "dimensions",
        "class_references",
        "class_names",
        "registry_info",
        "players",
        "classes",
    ):
        op.drop_table(table)
