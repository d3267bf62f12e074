"""Printing each figure beside its target, as soon as it is known."""

missed = []


def heading(text):
    print(f"\n{text}", flush=True)


def figure(label, value, form, *, least=None, most=None):
    """`form` is a format string such as "{:.1f} s", for the value and its target alike."""
    line = f"  {label:<72}{form.format(value):>16}"
    if least is not None or most is not None:
        met = value >= least if most is None else value <= most
        target = f">= {form.format(least)}" if most is None else f"<= {form.format(most)}"
        line += f"   {'ok    ' if met else 'MISSED'}  {target}"
        if not met:
            missed.append(label)
    print(line, flush=True)
