"""IBM Models 1 to 5 (Brown et al. 1993) and the HMM (Vogel, Ney and Tillmann 1996), trained by EM.

As in those papers, a sentence `e` of I words generates a sentence `f` of J words. An alignment gives
each f word's position in `e`, from 1 to I, or 0 for the empty word. `t` holds p(f | e) for each word pair.
"""
