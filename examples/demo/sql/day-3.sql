-- EMP: the commission of 7369 goes from NULL to 100.
UPDATE EMP SET COMM = 100 WHERE EMPNO = 7369;

-- EMP_DIM_SRC: 7369 moves again, to department 30.
UPDATE EMP_DIM_SRC SET DEPTNO = 30 WHERE EMPNO = 7369;
