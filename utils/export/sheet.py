"""The whole course on a few A4 pages, as one HTML file that needs nothing else."""

from collections.abc import Sequence

import jinja2
from markupsafe import Markup

from utils.course import revision_pages
from utils.course.revision import Digest
from utils.course.worked_examples import worked_examples
from utils.export import fonts, markup


def page(digests: Sequence[Digest]) -> str:
    markdown = markup.renderer(markup.mathml)
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("utils.export", "assets"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    templates.filters.update(
        blocks=lambda text: Markup(markdown.render(text)),
        inline=lambda text: Markup(markdown.renderInline(text)),
        equation=lambda latex: Markup(markup.mathml(latex, is_display=True)),
    )
    html = templates.get_template("sheet.html").render(
        chapters=revision_pages.by_chapter(digests),
        examples=worked_examples(),
        terms=revision_pages.sorted_terms(digests),
        tests=revision_pages.scores_by_test(digests),
    )
    # With its own fonts, the sheet breaks into the same lines and pages everywhere.
    faces = (fonts.font_face(f, html) for f in (fonts.TEXT, fonts.BOLD, fonts.CODE, fonts.MATH))
    return html.replace("</style>", f"{''.join(faces)}</style>", 1)
