"""TEC: a speaker's stance from their speeches, their party's, and the debates before."""
