package solve

// eliminate solves the system of a small class by Bareiss's method. It sets the
// shares that matter, and returns their denominator.
//
// Gaussian elimination stays in whole numbers if step t replaces each later row
// r by (P[t+1]·r − r[t]·row t) / P[t], where P[t+1] is the pivot of step t and
// P[0] is 1: every entry is then a minor, and the last pivot is the determinant.
// A row with r[t] = 0 would only be scaled by P[t+1]/P[t]. Those factors
// telescope, so such a row is left alone, and one that was last changed before
// step s is divided by P[s] in place of P[t].
//
// The matrix is positive on its diagonal and nowhere else, and since the class
// is no trap, it stays so. Only magnitudes are stored, and no pivot is zero.
func (s *sweep) eliminate(c class) nat {
	k := c.size()
	s.writeSystem(c)
	row := func(r int) []nat { return s.matrix[r*(k+1) : (r+1)*(k+1)] }
	s.minors, s.levels = append(s.minors[:0], one), zeroed(s.levels, k)
	for t := 0; t < k && s.err == nil; t++ {
		top := row(t)
		s.scaleRow(top[t:], s.minors[t], s.minors[s.levels[t]])
		s.minors = append(s.minors, top[t])
		if top[t].big != nil {
			s.reserve(int64(k), top[t].words(), 0)
		}
		for r := t + 1; r < k; r++ {
			if !s.matrix[r*(k+1)+t].isZero() {
				s.reduceRow(row(r)[t:], top[t:], r-t, s.minors[s.levels[r]])
				s.levels[r] = t + 1
			}
		}
	}

	// By Cramer's rule the shares are whole over the determinant.
	last := row(k - 1)
	det := last[k-1]
	s.shares[k-1] = last[k]
	clear(last[k-1:])
	for t := k - 2; t >= 0; t-- {
		top, share := row(t), &s.shares[t]
		s.mul(share, top[k], det)
		for j := t + 1; j < k; j++ {
			if !top[j].isZero() {
				s.addMul(share, s.shares[j], top[j])
			}
		}
		s.divide(share, top[t])
	}
	for i, v := range s.members(c) {
		if !s.matters(c, v) {
			s.release(&s.shares[i])
		}
	}
	for i := 0; s.live > 0 && i < len(s.matrix); i++ {
		s.release(&s.matrix[i])
	}
	return det
}

// writeSystem fills the matrix with a row for each member: its equation, with
// the member's mass in the last column.
func (s *sweep) writeSystem(c class) {
	k := c.size()
	s.matrix = zeroed(s.matrix, k*(k+1))
	s.spend(2 * int64(len(s.matrix)))
	for i, v := range s.members(c) {
		n := &s.nodes[v]
		s.spend(wordWork * int64(len(n.Next)))
		for e, to := range n.Next {
			if j, inside := s.index(c, to); inside && j != i {
				s.addMul(&s.matrix[j*(k+1)+i], n.weight(e), one)
			}
		}
		s.diagonal(&s.matrix[i*(k+1)+i], v)
		s.matrix[i*(k+1)+k] = s.take(v)
	}
}

// scaleRow multiplies a row by num/den.
func (s *sweep) scaleRow(row []nat, num, den nat) {
	if num == den {
		return
	}
	for j := range row {
		if !row[j].isZero() {
			s.mul(&row[j], row[j], num)
			s.divide(&row[j], den)
		}
	}
}

// reduceRow clears row[0] by means of top, whose pivot is top[0].
func (s *sweep) reduceRow(row, top []nat, diagonal int, minor nat) {
	s.spend(wordWork * int64(len(row)))
	unscaled := top[0] == minor // as after a certain step
	for j := 1; j < len(row); j++ {
		z := &row[j]
		if top[j].isZero() && (unscaled || z.isZero()) {
			continue
		}
		s.mul(z, *z, top[0])
		if j == diagonal {
			s.subMul(z, top[j], row[0])
		} else {
			s.addMul(z, top[j], row[0])
		}
		s.divide(z, minor)
	}
}
