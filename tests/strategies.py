"""Hypothesis strategies for small classes and sequences."""

from hypothesis import strategies as st

from registry.classes import ConceptClass


@st.composite
def classes(draw, max_concepts=12, max_instances=5, max_labels=4):
    """Binary and multiclass tables, from a generator so that they are not mostly degenerate."""
    random = draw(st.randoms(use_true_random=True))
    labels = draw(st.integers(2, max_labels))
    width, height = random.randint(1, max_instances), random.randint(1, max_concepts)
    weights = [random.random() + 0.1 for _ in range(labels)]
    return ConceptClass([random.choices(range(labels), weights, k=width) for _ in range(height)])


@st.composite
def classes_with_sequences(draw, max_rounds=6, **sizes):
    concepts = draw(classes(**sizes))
    instances = st.integers(0, len(concepts.instances) - 1)
    return concepts, tuple(draw(st.lists(instances, min_size=1, max_size=max_rounds)))
