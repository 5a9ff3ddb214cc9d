"""All judgement: the normal form, the layered SQL, the rules and the policy."""
