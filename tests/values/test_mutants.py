"""Mutants make the mistakes that are usual with pandas and PyTorch."""

import pytest

from grader.courses.mutants import mutants


def changed(source):
    return {mutant.changed for mutant in mutants(source)}


@pytest.mark.parametrize(
    ("source", "mistake"),
    [
        ("df.sort_values('a').head()", "df.head()"),
        ("df.sort_values('a').head()", "df.sort_values('a').tail()"),
        ("df.dropna().a.median()", "df.a.median()"),
        ("df.dropna().a.median()", "df.dropna().a.mean()"),
        ("groups.agg('mean')", "groups.agg('sum')"),
        ("groups.agg(top=('a', 'max'))", "groups.agg(top=('a', 'min'))"),
        ("a.merge(b, how='left')", "a.merge(b, how='inner')"),
        ("x.sum(dim=1)", "x.sum(dim=0)"),
        ("x.softmax(dim=-1)", "x.softmax(dim=0)"),
        ("optimiser.zero_grad()", "optimiser"),
        ("np.sort(x)[0]", "x[0]"),
        ("sorted(x, key=len)", "list(x)"),
    ],
)
def test_a_usual_mistake_is_among_the_mutants(source, mistake):
    assert mistake in changed(source)


def test_styles_seeds_and_column_names_are_left_alone():
    assert not changed("plt.plot(df['mean'], alpha=0.5)\ntorch.manual_seed(0)")
