function varargout = pagelusolve(varargin)
%PAGELUSOLVE Solve from the factors that anyla.pagelu returned.
%   X = anyla.pagelusolve(LU, piv, B) solves A*X = B on each page, where
%   [LU, piv] = anyla.pagelu(A). The pages of LU and B expand implicitly.
%
%   X = anyla.pagelusolve(LU, piv, transpA, B) solves A.'*X = B if transpA is 'transpose',
%   and A'*X = B if it is 'ctranspose'. The default is 'none'.
%
%   It warns of a page where the diagonal of U holds a zero, or spans more than 1/eps.
%
%   Example:
%     [LU, piv] = anyla.pagelu(randn(8, 8, 100));
%     X = anyla.pagelusolve(LU, piv, randn(8, 3, 100));
%     Y = anyla.pagelusolve(LU, piv, 'transpose', X);
%
%   See also anyla.pagelu, anyla.pagemldivide.

[varargout{1:nargout}] = anyla.internal.gateway('pagelusolve', varargin{:});
end
