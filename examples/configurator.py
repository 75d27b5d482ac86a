"""A roof configurator: the shipped rule set answers each enquiry without a search, and every answer is checked."""

import sys

import trussopt

FAMILY = trussopt.rules.Family.from_dict(trussopt.rules.load("roof").family)


def quote(span: float, slope: float, snow: float) -> trussopt.Result:
    """For a span in metres, a rise over run, and snow in kN for each metre of rafter."""
    return trussopt.optimize(FAMILY.problem(span=span, slope=slope, snow=snow), rules="roof")


if __name__ == "__main__":
    enquiries = [map(float, sys.argv[1:])] if sys.argv[1:] else [(12, 0.3, 3), (15, 0.4, 6), (18, 0.5, 9)]
    for span, slope, snow in enquiries:
        print(f"{span:g} m at a slope of {slope:g}, under {snow:g} kN/m\n{quote(span, slope, snow)}\n")
