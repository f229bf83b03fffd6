"""How the explorers' sentences report a test."""

RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def p_value(p: float) -> str:
    if p >= 0.001:
        return f"p = {p:.3f}"
    if p < 1e-100:
        return "p < 10⁻¹⁰⁰"
    digits, power = f"{p:.1e}".split("e")
    return f"p = {digits} × 10{str(int(power)).translate(RAISED)}"


def verdict(p: float, hypothesis: str = "the reduced model") -> str:
    return f"{hypothesis} is {'rejected' if p < 0.05 else 'not rejected'} at the 5% level"
